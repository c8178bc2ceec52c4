CREATE SCHEMA sales
GO
CREATE TABLE sales.Customers (
    CustomerId int NOT NULL PRIMARY KEY,
    Name nvarchar(80) NOT NULL,
    City nvarchar(40) NULL,
    Fax varchar(20) NULL
)
GO
CREATE TABLE sales.Orders (
    OrderId int NOT NULL PRIMARY KEY,
    CustomerId int NOT NULL,
    OrderDate date NOT NULL,
    Quantity smallint NOT NULL,
    UnitPrice decimal(8, 2) NOT NULL,
    Status varchar(12) NOT NULL
)
GO
CREATE TABLE sales.Vouchers (Code varchar(12) NOT NULL, Amount decimal(8, 2) NOT NULL)
GO
CREATE VIEW sales.Contacts AS
SELECT Name, City, Fax
FROM sales.Customers
GO
CREATE VIEW sales.DailyRevenue AS
SELECT OrderDate,
    COUNT(*) AS Orders,
    SUM(Quantity * UnitPrice) AS Revenue
FROM sales.Orders
WHERE Status <> 'cancelled'
GROUP BY OrderDate
GO
