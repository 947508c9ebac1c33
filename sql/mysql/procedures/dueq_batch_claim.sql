-- Leases up to max visible messages, and stops once their bodies reach the limit of one body.
-- Fields: max, lease_ms, last_attempt, counts_suspects, token, room.
-- It answers with the bytes of the bodies and whether a schedule is due, and leases nothing if the bytes are
-- more than room. Then it selects the messages, after its commit, so that a client that stops reading holds no lock.
--
-- It finds them without locks and then locks each by id. A locking scan would also lock the row
-- just past its range, and so hide the first message of the next queue from that queue's receivers.
-- It reads in order until a message is not yet visible, and then seeks to the next lower priority.
-- Part: queues
CREATE PROCEDURE dueq_batch_claim(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    MODIFIES SQL DATA
BEGIN
    DECLARE v_items TEXT CHARACTER SET utf8mb4 DEFAULT p_items;
    DECLARE v_max BIGINT DEFAULT JSON_VALUE(v_items, '$[0].max');
    DECLARE v_lease_ms BIGINT DEFAULT JSON_VALUE(v_items, '$[0].lease_ms');
    DECLARE v_last_attempt BIGINT DEFAULT JSON_VALUE(v_items, '$[0].last_attempt');
    DECLARE v_counts_suspects BIGINT DEFAULT JSON_VALUE(v_items, '$[0].counts_suspects');
    DECLARE v_token BIGINT DEFAULT JSON_VALUE(v_items, '$[0].token');
    DECLARE v_room BIGINT DEFAULT JSON_VALUE(v_items, '$[0].room');
    DECLARE v_now, v_id, v_phase, v_visible_ms, v_attempt, v_size, v_rank, v_has_setting, v_next_run_ms, v_starts_ms, v_allowed BIGINT;
    DECLARE v_first_rank BIGINT DEFAULT -$(MAX_PRIORITY);
    DECLARE v_seen, v_count, v_updated, v_bytes, v_resumes_ms BIGINT DEFAULT 0;
    DECLARE v_look BIGINT DEFAULT v_max;
    DECLARE v_found BOOLEAN;
    -- For each leased message, a JSON array of its id, the visible time and phase that it had, and its new attempts.
    DECLARE v_leased TEXT CHARACTER SET utf8mb4;
    DECLARE candidates CURSOR FOR
        (SELECT priority_rank, visible_ms, id FROM dueq_message FORCE INDEX (dueq_message_by_priority)
         WHERE queue = p_queue AND phase = $(WAITING) AND priority_rank >= v_first_rank ORDER BY priority_rank, visible_ms, id LIMIT v_look)
        UNION ALL
        (SELECT priority_rank, visible_ms, id FROM dueq_message FORCE INDEX (dueq_message_by_priority)
         WHERE queue = p_queue AND phase = $(LEASED) AND priority_rank >= v_first_rank ORDER BY priority_rank, visible_ms, id LIMIT v_look)
        ORDER BY priority_rank, visible_ms, id LIMIT v_look;
    DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_found = FALSE;
    DECLARE EXIT HANDLER FOR $(IN_TRANSACTION) RESIGNAL;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

    CALL dueq_begin(p_library, p_count, v_now);
    SELECT (SELECT 1 FROM dueq_setting WHERE queue = p_queue), MIN(next_ms) INTO v_has_setting, v_next_run_ms
    FROM dueq_schedule WHERE queue = p_queue;
    IF v_has_setting THEN
        CALL dueq_allowance(p_queue, v_now, v_starts_ms, v_allowed, v_resumes_ms);
        -- The receivers of a limited queue take turns.
        IF v_allowed > 0 THEN
            SELECT COUNT(*) INTO v_has_setting FROM dueq_setting WHERE queue = p_queue FOR UPDATE;
            CALL dueq_now(v_now);
            CALL dueq_allowance(p_queue, v_now, v_starts_ms, v_allowed, v_resumes_ms);
        END IF;
        SET v_max = LEAST(v_max, COALESCE(v_allowed, v_max)), v_look = v_max;
    END IF;

    looking: WHILE v_count < v_max DO
        OPEN candidates;
        taking: WHILE v_count < v_max AND v_bytes < $(MAX_BODY) DO
            SET v_found = TRUE;
            FETCH candidates INTO v_rank, v_visible_ms, v_id;
            IF NOT v_found OR v_visible_ms > v_now THEN
                LEAVE taking;
            END IF;
            -- With max_error_count at 0, MariaDB runs no handler for a SELECT INTO that finds no row.
            SET v_seen = v_seen + 1, v_phase = NULL;

            SELECT phase, attempts + (phase = $(WAITING) OR v_counts_suspects), body_size INTO v_phase, v_attempt, v_size
            FROM dueq_message
            WHERE id = v_id AND visible_ms = v_visible_ms AND phase IN ($(WAITING), $(LEASED))
            FOR UPDATE SKIP LOCKED;
            IF v_phase IS NOT NULL THEN
                SET v_count = v_count + 1, v_bytes = v_bytes + v_size,
                    v_leased = CONCAT_WS(',', v_leased, CONCAT('[', v_id, ',', v_visible_ms, ',', v_phase, ',', v_attempt, ']'));
            END IF;
        END WHILE;
        CLOSE candidates;

        -- The rows that are leased here are no candidates in the next look. For one, JSON_TABLE is slower.
        IF v_count = 1 AND v_max = 1 THEN
            UPDATE dueq_message
            SET phase = IF(v_attempt < v_last_attempt, $(LEASED), $(LAST)), visible_ms = v_now + v_lease_ms,
                attempts = v_attempt, token = v_token, changed_ms = v_now
            WHERE id = v_id;
        ELSEIF v_count > v_updated THEN
            UPDATE JSON_TABLE(CONCAT('[', v_leased, ']'), '$[*]' COLUMNS (id BIGINT PATH '$[0]', attempts BIGINT PATH '$[3]')) AS leased
            STRAIGHT_JOIN dueq_message AS m FORCE INDEX (PRIMARY) ON m.id = leased.id
            SET m.phase = IF(leased.attempts < v_last_attempt, $(LEASED), $(LAST)), m.visible_ms = v_now + v_lease_ms,
                m.attempts = leased.attempts, m.token = v_token, m.changed_ms = v_now;
            SET v_updated = v_count;
        END IF;

        IF v_count = v_max OR v_bytes >= $(MAX_BODY) OR v_bytes > v_room OR (NOT v_found AND v_seen < v_look) THEN
            LEAVE looking;
        ELSEIF v_found THEN
            SET v_first_rank = v_rank + 1, v_seen = 0;
        ELSE
            -- Other receivers had some of them, and there may be more.
            SET v_look = v_look * 4, v_seen = 0;
        END IF;
    END WHILE;

    IF v_bytes > v_room THEN
        ROLLBACK;
    ELSEIF v_count = 0 THEN
        CALL dueq_clear_leftover(p_queue, v_now);
    ELSEIF v_allowed > 0 THEN
        CALL dueq_spend(p_queue, v_count, v_starts_ms, v_found);
    END IF;
    CALL dueq_answer(CONCAT(v_bytes, ',', (GREATEST(v_next_run_ms, v_resumes_ms) <= v_now) IS TRUE));
    COMMIT;
    IF v_count > 0 AND v_bytes <= v_room THEN
        BEGIN
            -- The leases stand, so no error from here on may pass for one that undid them.
            DECLARE EXIT HANDLER FOR SQLEXCEPTION RESIGNAL SQLSTATE '40003' SET MYSQL_ERRNO = 1644;
            IF v_max = 1 AND v_size <= $(SMALL_BODY) THEN
                SELECT -priority_rank AS priority, v_visible_ms AS visible_ms, id, due_ms, attempts, v_phase AS phase,
                       message_key, group_key, reason, body
                FROM dueq_message WHERE id = v_id AND token = v_token;
            ELSE
                SELECT -m.priority_rank AS priority, leased.visible_ms, m.id, m.due_ms, m.attempts, leased.phase,
                       m.message_key, m.group_key, m.reason, COALESCE(b.body, m.body) AS body
                FROM JSON_TABLE(CONCAT('[', v_leased, ']'), '$[*]' COLUMNS (
                         id BIGINT PATH '$[0]', visible_ms BIGINT PATH '$[1]', phase BIGINT PATH '$[2]')) AS leased
                STRAIGHT_JOIN dueq_message AS m FORCE INDEX (PRIMARY) ON m.id = leased.id AND m.token = v_token
                LEFT JOIN dueq_body AS b FORCE INDEX (PRIMARY) ON b.id = m.id AND m.body_size > LENGTH(m.body);
            END IF;
        END;
    END IF;
END
