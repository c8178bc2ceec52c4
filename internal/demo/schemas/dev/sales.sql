CREATE SCHEMA sales
GO
CREATE TABLE sales.Customers (
    CustomerId int NOT NULL PRIMARY KEY,
    Name nvarchar(80) NOT NULL,
    City nvarchar(40) NULL
)
GO
CREATE TABLE sales.Orders (
    OrderId int NOT NULL PRIMARY KEY,
    CustomerId int NOT NULL,
    OrderDate date NOT NULL,
    Quantity int NOT NULL,
    UnitPrice decimal(8, 2) NOT NULL,
    Status varchar(12) NOT NULL,
    Currency char(3) NULL
)
GO
CREATE VIEW sales.Contacts AS
SELECT Name, City, Fax
FROM sales.Customers
GO
CREATE VIEW sales.DailyRevenue AS
SELECT OrderDate,
    Currency,
    COUNT(*) AS Orders,
    SUM(Quantity * UnitPrice) AS Revenue
FROM sales.Orders
WHERE Status <> 'canceled'
GROUP BY OrderDate, Currency
GO
CREATE PROCEDURE sales.CancelOrder @OrderId int AS
UPDATE sales.Orders SET Status = 'canceled' WHERE OrderId = @OrderId
GO
