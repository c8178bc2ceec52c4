CREATE TABLE [sales].[Products] (
    [ProductId] int           NOT NULL,
    [Name]      varchar(80)   NOT NULL,
    [Origin]    varchar(40)   NULL,
    [BagGrams]  smallint      NOT NULL,
    [ListPrice] decimal(9, 2) NOT NULL
);
