-- Counts the messages in each phase.
-- Part: queues
CREATE PROCEDURE dueq_look_count(
    p_library BIGINT, p_queue VARBINARY($(MAX_NAME)), p_count BIGINT, p_items LONGBLOB, p_data LONGBLOB)
    READS SQL DATA
BEGIN
    DECLARE v_now BIGINT;

    CALL dueq_now(v_now);
    SELECT phase, messages, lapsed, oldest_age_ms,
           IF(phase IN ($(LEASED), $(LAST)) AND messages > lapsed,
              (SELECT v_now - MIN(m.changed_ms) FROM dueq_message AS m FORCE INDEX (dueq_message_by_priority)
               WHERE m.queue = p_queue AND m.phase = counted.phase AND m.visible_ms > v_now AND m.changed_ms > 0),
              NULL) AS oldest_lease_age_ms
    FROM (SELECT phase, COUNT(*) AS messages, COUNT(IF(visible_ms <= v_now, 1, NULL)) AS lapsed,
                 v_now - MIN(visible_ms) AS oldest_age_ms
          FROM dueq_message FORCE INDEX (dueq_message_by_priority)
          WHERE queue = p_queue AND phase > $(NO_MESSAGE)
          GROUP BY phase) AS counted;
END
