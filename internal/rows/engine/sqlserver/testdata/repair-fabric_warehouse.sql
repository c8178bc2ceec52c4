-- Repair script: from dev to prod. Written by sqlparity, which ran none of it.
-- It overwrites 2 rows and removes 1 row.
-- PARTIAL: rows may still differ after all its steps have run. The notes say why.
-- Note: dbo.zones is not repaired: the source's value "a\nGO\n$ (x) \\\n'😀" does not fit its column "note" (VARCHAR(MAX)); change the column, or leave it out with `ignore_column`.
-- Run it with: sqlcmd -b -G -S SERVER -d DATABASE -i FILE
-- It is one transaction. If a row has changed since the comparison, it stops and changes nothing.

IF UNICODE(N'é') <> 233 THROW 50000, N'This file is UTF-8, and was read as something else. Give sqlcmd -f 65001.', 1;
BEGIN TRY
BEGIN TRANSACTION;

-- ============================== DESTRUCTIVE ==============================
-- Each step below can lose data, or cannot run without one that can.

-- Overwrite 1 row of dbo.shops
SELECT q.* INTO [dbo].sqlparity_1_1 FROM (SELECT [id] AS [old_id], [zone] AS [old_zone], [zone] AS [new_zone] FROM [dbo].[shops] WHERE 1 = 0) AS q CROSS JOIN (SELECT 1 AS one) AS j;
INSERT INTO [dbo].sqlparity_1_1 ([old_id], [old_zone], [new_zone]) VALUES
  (2, 3, 4);
MERGE INTO [dbo].[shops] AS t USING [dbo].sqlparity_1_1 AS s
ON t.[id] = s.[old_id]
  AND t.[zone] = s.[old_zone]
WHEN MATCHED THEN UPDATE SET [zone] = s.[new_zone];
IF @@ROWCOUNT <> 1 THROW 50000, N'Stopped: a row of dbo.shops has changed since the comparison. Compare again for a new script.', 1;
DROP TABLE [dbo].sqlparity_1_1;

-- Overwrite or remove 2 rows of dbo.visits, and put their identical copies back
SELECT q.* INTO [dbo].sqlparity_2_1 FROM (SELECT [day] AS [old_day], [shop] AS [old_shop], [shop] AS [new_shop], 0 AS twins, 0 AS twin, 0 AS removed FROM [dbo].[visits] WHERE 1 = 0) AS q CROSS JOIN (SELECT 1 AS one) AS j;
INSERT INTO [dbo].sqlparity_2_1 ([old_day], [old_shop], [new_shop], twins, twin, removed) VALUES
  ('2026-03-04', 1, 2, 1, 1, 0),
  ('2026-03-04', 1, 1, 1, 2, 1);
SELECT q.* INTO [dbo].sqlparity_2_1_copies FROM (SELECT t.[day] AS c0, t.[shop] AS c1, s.twins, row_number() OVER (PARTITION BY s.twins ORDER BY s.twins) AS twin FROM [dbo].[visits] AS t JOIN [dbo].sqlparity_2_1 AS s ON t.[day] = s.[old_day]
  AND t.[shop] = s.[old_shop] AND s.twin = 1) AS q CROSS JOIN (SELECT 1 AS one) AS j;
MERGE INTO [dbo].[visits] AS t USING [dbo].sqlparity_2_1 AS s
ON t.[day] = s.[old_day]
  AND t.[shop] = s.[old_shop] AND s.twin = 1
WHEN MATCHED THEN DELETE;
IF @@ROWCOUNT <> 3 THROW 50000, N'Stopped: a row of dbo.visits has changed since the comparison. Compare again for a new script.', 1;
INSERT INTO [dbo].[visits] ([day], [shop])
SELECT k.c0, CASE WHEN s.twin IS NULL THEN k.c1 ELSE CASE WHEN (s.[old_shop] = s.[new_shop] OR s.[old_shop] IS NULL AND s.[new_shop] IS NULL) THEN k.c1 ELSE s.[new_shop] END END FROM [dbo].sqlparity_2_1_copies AS k LEFT JOIN [dbo].sqlparity_2_1 AS s ON s.twins = k.twins AND s.twin = k.twin WHERE coalesce(s.removed, 0) = 0;
IF @@ROWCOUNT <> 2 THROW 50000, N'Stopped: a row of dbo.visits has changed since the comparison. Compare again for a new script.', 1;
DROP TABLE [dbo].sqlparity_2_1_copies;
DROP TABLE [dbo].sqlparity_2_1;

END TRY
BEGIN CATCH
    IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
    THROW;
END CATCH;
COMMIT TRANSACTION;
