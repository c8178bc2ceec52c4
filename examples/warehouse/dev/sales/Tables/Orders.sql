CREATE TABLE [sales].[Orders] (
    [OrderId]    int           NOT NULL,
    [CustomerId] int           NOT NULL,
    [ProductId]  int           NOT NULL,
    [OrderDate]  date          NOT NULL,
    [Quantity]   int           NOT NULL,
    [UnitPrice]  decimal(9, 2) NOT NULL,
    [Status]     varchar(12)   NOT NULL,
    [Channel]    varchar(12)   NULL
);
GO
ALTER TABLE [sales].[Orders] ADD CONSTRAINT [PK_Orders] PRIMARY KEY NONCLUSTERED ([OrderId]) NOT ENFORCED;
