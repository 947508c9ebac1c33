-- Internal. Says whether the session is SERIALIZABLE. In its transactions even a plain read locks gaps.
CREATE PROCEDURE dueq_reads_lock(OUT p_locks BOOLEAN)
    NO SQL
BEGIN
    SET p_locks = CAST(/*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ AS BINARY) = 'SERIALIZABLE';
END
