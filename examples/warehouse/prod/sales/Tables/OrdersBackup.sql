CREATE TABLE [sales].[OrdersBackup] (
    [OrderId]   int         NOT NULL,
    [OrderDate] date        NOT NULL,
    [Status]    varchar(12) NOT NULL
);
