-- Repair script: from dev to prod. Written by sqlparity, which ran none of it.
-- It adds 1 row, overwrites 4 rows and removes 2 rows.
-- Run it with: sqlcmd -b -S SERVER -d DATABASE -i FILE
-- It is one transaction. If a row has changed since the comparison, it stops and changes nothing.

SET XACT_ABORT, NOCOUNT, QUOTED_IDENTIFIER, ANSI_NULLS, ANSI_WARNINGS ON;
IF UNICODE(N'é') <> 233 THROW 50000, N'This file is UTF-8, and was read as something else. Give sqlcmd -f 65001.', 1;
BEGIN TRY
BEGIN TRANSACTION;

-- Add 1 row to dbo.zones
SELECT q.* INTO #sqlparity_3_1 FROM (SELECT [id] AS [new_id], [code] AS [new_code], [note] AS [new_note], [cost] AS [new_cost], [ratio] AS [new_ratio], [made] AS [new_made], [data] AS [new_data] FROM [dbo].[zones] WHERE 1 = 0) AS q CROSS JOIN (SELECT 1 AS one) AS j;
INSERT INTO #sqlparity_3_1 ([new_id], [new_code], [new_note], [new_cost], [new_ratio], [new_made], [new_data]) VALUES
  (4, N'é', NULL, CAST(4 AS decimal(38,10)), NULL, NULL, NULL);
SET IDENTITY_INSERT [dbo].[zones] ON;
INSERT INTO [dbo].[zones] ([id], [code], [note], [cost], [ratio], [made], [data])
SELECT [new_id], [new_code], [new_note], [new_cost], [new_ratio], [new_made], [new_data] FROM #sqlparity_3_1;
IF @@ROWCOUNT <> 1 THROW 50000, N'Stopped: a row of dbo.zones has changed since the comparison. Compare again for a new script.', 1;
SET IDENTITY_INSERT [dbo].[zones] OFF;
DROP TABLE #sqlparity_3_1;

-- ============================== DESTRUCTIVE ==============================
-- Each step below can lose data, or cannot run without one that can.

-- Make way: give 2 rows of dbo.zones a passing value
SELECT q.* INTO #sqlparity_3_2 FROM (SELECT [id] AS [old_id], [code] AS [old_code], [note] AS [old_note], [cost] AS [old_cost], [ratio] AS [old_ratio], [made] AS [old_made], [data] AS [old_data], [code] AS [new_code] FROM [dbo].[zones] WHERE 1 = 0) AS q CROSS JOIN (SELECT 1 AS one) AS j;
INSERT INTO #sqlparity_3_2 ([old_id], [old_code], [old_note], [old_cost], [old_ratio], [old_made], [old_data], [new_code]) VALUES
  (1, N'n', NULL, CAST(1 AS decimal(38,10)), NULL, NULL, NULL, N'~1'),
  (2, N's', NULL, CAST(2 AS decimal(38,10)), NULL, NULL, NULL, N'~2');
UPDATE t
SET [code] = s.[new_code]
FROM [dbo].[zones] AS t JOIN #sqlparity_3_2 AS s
ON t.[id] = s.[old_id]
  AND t.[code] = s.[old_code] AND (CAST(t.[code] AS nvarchar(9)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) = (CAST(s.[old_code] AS nvarchar(9)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1))
  AND ((CAST(t.[note] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) = (CAST(s.[old_note] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) OR t.[note] IS NULL AND s.[old_note] IS NULL)
  AND t.[cost] = s.[old_cost]
  AND (t.[ratio] = s.[old_ratio] OR t.[ratio] IS NULL AND s.[old_ratio] IS NULL)
  AND (t.[made] = s.[old_made] OR t.[made] IS NULL AND s.[old_made] IS NULL)
  AND (CONVERT(varchar(18), t.[data], 2) COLLATE Latin1_General_100_BIN2_UTF8 = CONVERT(varchar(18), s.[old_data], 2) COLLATE Latin1_General_100_BIN2_UTF8 OR t.[data] IS NULL AND s.[old_data] IS NULL);
IF @@ROWCOUNT <> 2 THROW 50000, N'Stopped: a row of dbo.zones has changed since the comparison. Compare again for a new script.', 1;
DROP TABLE #sqlparity_3_2;

-- Overwrite 2 rows of dbo.zones
SELECT q.* INTO #sqlparity_3_3 FROM (SELECT [id] AS [old_id], [code] AS [old_code], [note] AS [old_note], [cost] AS [old_cost], [ratio] AS [old_ratio], [made] AS [old_made], [data] AS [old_data], [code] AS [new_code], [note] AS [new_note], [cost] AS [new_cost], [ratio] AS [new_ratio], [made] AS [new_made], [data] AS [new_data] FROM [dbo].[zones] WHERE 1 = 0) AS q CROSS JOIN (SELECT 1 AS one) AS j;
INSERT INTO #sqlparity_3_3 ([old_id], [old_code], [old_note], [old_cost], [old_ratio], [old_made], [old_data], [new_code], [new_note], [new_cost], [new_ratio], [new_made], [new_data]) VALUES
  (1, N'~1', NULL, CAST(1 AS decimal(38,10)), NULL, NULL, NULL, N's', NULL, CAST(1 AS decimal(38,10)), NULL, NULL, NULL),
  (2, N'~2', NULL, CAST(2 AS decimal(38,10)), NULL, NULL, NULL, N'n', (N'a' + NCHAR(10) + N'GO' + NCHAR(10) + NCHAR(36) + N'(x) \' + NCHAR(10) + N'''😀'), CAST(2.5 AS decimal(38,10)), 1e-01, '2026-03-04T05:06:07.003', 0x6162);
UPDATE t
SET [code] = s.[new_code],
  [note] = CASE WHEN ((CAST(s.[old_note] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) = (CAST(s.[new_note] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) OR s.[old_note] IS NULL AND s.[new_note] IS NULL) THEN t.[note] ELSE s.[new_note] END,
  [cost] = CASE WHEN (s.[old_cost] = s.[new_cost] OR s.[old_cost] IS NULL AND s.[new_cost] IS NULL) THEN t.[cost] ELSE s.[new_cost] END,
  [ratio] = CASE WHEN (s.[old_ratio] = s.[new_ratio] OR s.[old_ratio] IS NULL AND s.[new_ratio] IS NULL) THEN t.[ratio] ELSE s.[new_ratio] END,
  [made] = CASE WHEN (s.[old_made] = s.[new_made] OR s.[old_made] IS NULL AND s.[new_made] IS NULL) THEN t.[made] ELSE s.[new_made] END,
  [data] = CASE WHEN (CONVERT(varchar(18), s.[old_data], 2) COLLATE Latin1_General_100_BIN2_UTF8 = CONVERT(varchar(18), s.[new_data], 2) COLLATE Latin1_General_100_BIN2_UTF8 OR s.[old_data] IS NULL AND s.[new_data] IS NULL) THEN t.[data] ELSE s.[new_data] END
FROM [dbo].[zones] AS t JOIN #sqlparity_3_3 AS s
ON t.[id] = s.[old_id]
  AND t.[code] = s.[old_code] AND (CAST(t.[code] AS nvarchar(9)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) = (CAST(s.[old_code] AS nvarchar(9)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1))
  AND ((CAST(t.[note] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) = (CAST(s.[old_note] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) OR t.[note] IS NULL AND s.[old_note] IS NULL)
  AND t.[cost] = s.[old_cost]
  AND (t.[ratio] = s.[old_ratio] OR t.[ratio] IS NULL AND s.[old_ratio] IS NULL)
  AND (t.[made] = s.[old_made] OR t.[made] IS NULL AND s.[old_made] IS NULL)
  AND (CONVERT(varchar(18), t.[data], 2) COLLATE Latin1_General_100_BIN2_UTF8 = CONVERT(varchar(18), s.[old_data], 2) COLLATE Latin1_General_100_BIN2_UTF8 OR t.[data] IS NULL AND s.[old_data] IS NULL);
IF @@ROWCOUNT <> 2 THROW 50000, N'Stopped: a row of dbo.zones has changed since the comparison. Compare again for a new script.', 1;
DROP TABLE #sqlparity_3_3;

-- Overwrite 1 row of dbo.shops
SELECT q.* INTO #sqlparity_1_1 FROM (SELECT [id] AS [old_id], [zone] AS [old_zone], [zone] AS [new_zone] FROM [dbo].[shops] WHERE 1 = 0) AS q CROSS JOIN (SELECT 1 AS one) AS j;
INSERT INTO #sqlparity_1_1 ([old_id], [old_zone], [new_zone]) VALUES
  (2, 3, 4);
UPDATE t
SET [zone] = s.[new_zone]
FROM [dbo].[shops] AS t JOIN #sqlparity_1_1 AS s
ON t.[id] = s.[old_id]
  AND t.[zone] = s.[old_zone];
IF @@ROWCOUNT <> 1 THROW 50000, N'Stopped: a row of dbo.shops has changed since the comparison. Compare again for a new script.', 1;
DROP TABLE #sqlparity_1_1;

-- Overwrite or remove 2 rows of dbo.visits, and put their identical copies back
SELECT q.* INTO #sqlparity_2_1 FROM (SELECT [day] AS [old_day], [shop] AS [old_shop], [shop] AS [new_shop], 0 AS twins, 0 AS twin, 0 AS removed FROM [dbo].[visits] WHERE 1 = 0) AS q CROSS JOIN (SELECT 1 AS one) AS j;
INSERT INTO #sqlparity_2_1 ([old_day], [old_shop], [new_shop], twins, twin, removed) VALUES
  ('2026-03-04', 1, 2, 1, 1, 0),
  ('2026-03-04', 1, 1, 1, 2, 1);
SELECT q.* INTO #sqlparity_2_1_copies FROM (SELECT t.[day] AS c0, t.[shop] AS c1, s.twins, row_number() OVER (PARTITION BY s.twins ORDER BY s.twins) AS twin FROM [dbo].[visits] AS t JOIN #sqlparity_2_1 AS s ON t.[day] = s.[old_day]
  AND t.[shop] = s.[old_shop] AND s.twin = 1) AS q CROSS JOIN (SELECT 1 AS one) AS j;
DELETE FROM t FROM [dbo].[visits] AS t JOIN #sqlparity_2_1 AS s
ON t.[day] = s.[old_day]
  AND t.[shop] = s.[old_shop] AND s.twin = 1;
IF @@ROWCOUNT <> 3 THROW 50000, N'Stopped: a row of dbo.visits has changed since the comparison. Compare again for a new script.', 1;
INSERT INTO [dbo].[visits] ([day], [shop])
SELECT k.c0, CASE WHEN s.twin IS NULL THEN k.c1 ELSE CASE WHEN (s.[old_shop] = s.[new_shop] OR s.[old_shop] IS NULL AND s.[new_shop] IS NULL) THEN k.c1 ELSE s.[new_shop] END END FROM #sqlparity_2_1_copies AS k LEFT JOIN #sqlparity_2_1 AS s ON s.twins = k.twins AND s.twin = k.twin WHERE coalesce(s.removed, 0) = 0;
IF @@ROWCOUNT <> 2 THROW 50000, N'Stopped: a row of dbo.visits has changed since the comparison. Compare again for a new script.', 1;
DROP TABLE #sqlparity_2_1_copies;
DROP TABLE #sqlparity_2_1;

-- Remove 1 row from dbo.zones
SELECT q.* INTO #sqlparity_3_4 FROM (SELECT [id] AS [old_id], [code] AS [old_code], [note] AS [old_note], [cost] AS [old_cost], [ratio] AS [old_ratio], [made] AS [old_made], [data] AS [old_data] FROM [dbo].[zones] WHERE 1 = 0) AS q CROSS JOIN (SELECT 1 AS one) AS j;
INSERT INTO #sqlparity_3_4 ([old_id], [old_code], [old_note], [old_cost], [old_ratio], [old_made], [old_data]) VALUES
  (3, N'w', NULL, CAST(3 AS decimal(38,10)), NULL, NULL, NULL);
IF (SELECT count(*) FROM [dbo].[zones] AS t JOIN #sqlparity_3_4 AS s ON t.[id] = s.[old_id]
  AND t.[code] = s.[old_code] AND (CAST(t.[code] AS nvarchar(9)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) = (CAST(s.[old_code] AS nvarchar(9)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1))
  AND ((CAST(t.[note] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) = (CAST(s.[old_note] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) OR t.[note] IS NULL AND s.[old_note] IS NULL)
  AND t.[cost] = s.[old_cost]
  AND (t.[ratio] = s.[old_ratio] OR t.[ratio] IS NULL AND s.[old_ratio] IS NULL)
  AND (t.[made] = s.[old_made] OR t.[made] IS NULL AND s.[old_made] IS NULL)
  AND (CONVERT(varchar(18), t.[data], 2) COLLATE Latin1_General_100_BIN2_UTF8 = CONVERT(varchar(18), s.[old_data], 2) COLLATE Latin1_General_100_BIN2_UTF8 OR t.[data] IS NULL AND s.[old_data] IS NULL)
JOIN [dbo].[shops] AS c ON t.[id] = c.[zone]) <> 0 THROW 50000, N'Stopped: rows of dbo.shops refer to a row that would be removed or get another key. Repair or change them first.', 1;
DELETE FROM t FROM [dbo].[zones] AS t JOIN #sqlparity_3_4 AS s
ON t.[id] = s.[old_id]
  AND t.[code] = s.[old_code] AND (CAST(t.[code] AS nvarchar(9)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) = (CAST(s.[old_code] AS nvarchar(9)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1))
  AND ((CAST(t.[note] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) = (CAST(s.[old_note] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 + NCHAR(1)) OR t.[note] IS NULL AND s.[old_note] IS NULL)
  AND t.[cost] = s.[old_cost]
  AND (t.[ratio] = s.[old_ratio] OR t.[ratio] IS NULL AND s.[old_ratio] IS NULL)
  AND (t.[made] = s.[old_made] OR t.[made] IS NULL AND s.[old_made] IS NULL)
  AND (CONVERT(varchar(18), t.[data], 2) COLLATE Latin1_General_100_BIN2_UTF8 = CONVERT(varchar(18), s.[old_data], 2) COLLATE Latin1_General_100_BIN2_UTF8 OR t.[data] IS NULL AND s.[old_data] IS NULL);
IF @@ROWCOUNT <> 1 THROW 50000, N'Stopped: a row of dbo.zones has changed since the comparison. Compare again for a new script.', 1;
DROP TABLE #sqlparity_3_4;

END TRY
BEGIN CATCH
    IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
    THROW;
END CATCH;
COMMIT TRANSACTION;
