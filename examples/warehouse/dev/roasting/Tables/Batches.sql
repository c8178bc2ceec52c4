CREATE TABLE [roasting].[Batches] (
    [BatchId]   bigint IDENTITY NOT NULL,
    [ProductId] int             NOT NULL,
    [RoastedAt] datetime2(0)    NOT NULL,
    [GreenKg]   decimal(7, 2)   NOT NULL,
    [RoastedKg] decimal(7, 2)   NOT NULL
);
GO
ALTER TABLE [roasting].[Batches] ADD CONSTRAINT [PK_Batches] PRIMARY KEY NONCLUSTERED ([BatchId]) NOT ENFORCED;
