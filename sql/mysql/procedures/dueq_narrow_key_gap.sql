-- Internal. Call it before inserting a key. If the key was there a moment ago, InnoDB locks the gaps on both
-- sides of it at any isolation level, and MariaDB locks the next key too. So this puts a deleted row on each
-- side, too close for another key to lie between. They share one id, which it gives for the insert to use.
-- If a row with a new id met a duplicate, MySQL would lock the gap after the last id.
-- Part: queues
CREATE PROCEDURE dueq_narrow_key_gap(p_queue VARBINARY($(MAX_NAME)), p_key VARBINARY($(MAX_KEY)), OUT p_id BIGINT)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_below, v_above VARBINARY($(MAX_MADE_UP_KEY));

    CALL dueq_keys_beside(p_key, v_below, v_above);
    CALL dueq_add_deleted_row(p_queue, v_below, p_id);
    CALL dueq_add_deleted_row(p_queue, v_above, p_id);
END
