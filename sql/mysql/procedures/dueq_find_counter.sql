-- Internal. Reads a counter without a lock, and gives NULL if it has no row. Collations differ in which
-- keys they take for one, so it refuses a key that the table has in another letter case or form.
-- The key is ASCII, which converts to whatever character set an adopted table has.
-- Part: sequences
CREATE PROCEDURE dueq_find_counter(p_key VARCHAR($(MAX_SEQUENCE_KEY)) CHARACTER SET ascii, OUT p_value BIGINT)
    READS SQL DATA
BEGIN
    DECLARE v_rows BIGINT;
    DECLARE v_stored, v_started BLOB;
    DECLARE v_problem TEXT CHARACTER SET utf8mb4;

    SELECT COUNT(*), MAX(sequence_id), MAX(CAST(RTRIM(CONVERT(sequence_key USING utf8mb4)) AS BINARY))
    INTO v_rows, p_value, v_stored
    FROM order_sequence WHERE sequence_key = p_key;
    IF v_rows = 0 THEN
        SELECT MAX(CAST(RTRIM(CONVERT(sequence_key USING utf8mb4)) AS BINARY)) INTO v_stored FROM order_sequence
        WHERE CAST(LOWER(RTRIM(CONVERT(sequence_key USING utf8mb4))) AS BINARY) = CAST(LOWER(p_key) AS BINARY);
        SELECT MAX(name) INTO v_started FROM dueq_sequence WHERE lower_name = CAST(LOWER(p_key) AS BINARY);
    END IF;

    IF v_stored <> CAST(p_key AS BINARY) THEN
        SET v_problem = CONCAT('order_sequence spells the key ', p_key, ' as ', CONVERT(v_stored USING utf8mb4));
    ELSEIF v_started <> CAST(p_key AS BINARY) THEN
        SET v_problem = CONCAT('dueq_sequence spells the key ', p_key, ' as ', CONVERT(v_started USING utf8mb4));
    ELSEIF v_rows > 1 THEN
        SET v_problem = CONCAT('order_sequence has more than one row for ', p_key);
    ELSEIF v_rows = 1 AND p_value IS NULL THEN
        SET v_problem = CONCAT('order_sequence has a sequence_id that is NULL for ', p_key);
    END IF;
    IF v_problem IS NOT NULL THEN
        SET v_problem = LEFT(CONCAT('dueq: ', v_problem), 128);
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = v_problem;
    END IF;
END
