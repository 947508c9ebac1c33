-- Selects the milliseconds until a claim would find something, or NULL. It fails on a read-only
-- server, so that a waiting receiver leaves a primary that has been demoted.
-- Part: queues
CREATE PROCEDURE dueq_look_next(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    READS SQL DATA
BEGIN
    DECLARE v_now, v_earliest_ms, v_run_ms, v_starts_ms, v_allowed, v_resumes_ms BIGINT;
    DECLARE v_rank BIGINT DEFAULT -$(MAX_PRIORITY);
    DECLARE v_ms, v_id BIGINT DEFAULT -1;

    CALL dueq_check_writable();
    SELECT MIN(next_ms) INTO v_run_ms FROM dueq_schedule WHERE queue = p_queue;
    CALL dueq_next_candidate(p_queue, v_rank, v_ms, v_id);
    WHILE v_id IS NOT NULL DO
        SET v_earliest_ms = LEAST(v_ms, COALESCE(v_earliest_ms, v_ms)), v_rank = v_rank + 1, v_ms = -1;
        CALL dueq_next_candidate(p_queue, v_rank, v_ms, v_id);
    END WHILE;
    CALL dueq_now(v_now);
    CALL dueq_allowance(p_queue, v_now, v_starts_ms, v_allowed, v_resumes_ms);
    SET v_earliest_ms = GREATEST(v_earliest_ms, v_starts_ms), v_run_ms = GREATEST(v_run_ms, v_resumes_ms);
    SELECT COALESCE(LEAST(v_earliest_ms, v_run_ms), v_earliest_ms, v_run_ms) - v_now AS wait_ms;
END
