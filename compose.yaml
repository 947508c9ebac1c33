# Microsoft's SQL Server on loopback, for the tests. Starting it accepts Microsoft's licence for the
# Developer edition. docs/sql-servers.md gives the commands.
services:
  sqlserver:
    image: mcr.microsoft.com/mssql/server:2022-latest
    environment:
      ACCEPT_EULA: "Y"
      MSSQL_SA_PASSWORD: Throwaway-1433
    ports:
      - "127.0.0.1:1433:1433"
    healthcheck:
      test: /opt/mssql-tools18/bin/sqlcmd -C -b -S 127.0.0.1 -U sa -P "$$MSSQL_SA_PASSWORD" -Q "SELECT 1"
      interval: 5s
      retries: 40
