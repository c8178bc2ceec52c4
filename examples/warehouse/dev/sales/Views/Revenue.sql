CREATE VIEW [sales].[Revenue]
AS
SELECT
    o.OrderDate,
    o.CustomerId,
    o.Channel,
    o.Quantity * o.UnitPrice AS Amount
FROM sales.Orders AS o
WHERE o.Status NOT IN ('cancelled', 'refunded');
