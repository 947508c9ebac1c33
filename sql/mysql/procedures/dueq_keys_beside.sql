-- Internal. Makes up a key just below this one and a key just above it, each 10 bytes longer.
CREATE PROCEDURE dueq_keys_beside(
    p_key VARBINARY($(MAX_KEY)), OUT p_below VARBINARY($(MAX_MADE_UP_KEY)), OUT p_above VARBINARY($(MAX_MADE_UP_KEY)))
    NO SQL
BEGIN
    -- They must be new, or adding them would lock gaps too. They lie outside those of earlier calls.
    DECLARE v_serial BIGINT UNSIGNED DEFAULT UUID_SHORT();

    -- No key has a zero byte, and no text has two bytes of 0xFF in a row.
    SET p_below = CONCAT(LEFT(p_key, LENGTH(p_key) - 1), CHAR(ASCII(RIGHT(p_key, 1)) - 1), x'FFFF', UNHEX(LPAD(HEX(~v_serial), 16, '0'))),
        p_above = CONCAT(p_key, x'0000', UNHEX(LPAD(HEX(v_serial), 16, '0')));
END
