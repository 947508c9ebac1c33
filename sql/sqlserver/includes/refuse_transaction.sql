-- Its commit or rollback would be that of the caller, and under XACT_ABORT so would this refusal.
SET XACT_ABORT OFF;
IF @@TRANCOUNT > 0
    THROW 50000, 'This procedure cannot run inside a transaction', 1;
