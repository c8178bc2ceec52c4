CREATE VIEW [roasting].[Yield]
AS
SELECT p.Name AS Product, SUM(b.RoastedKg) / SUM(b.GreenKg) AS Yield
FROM roasting.Batches AS b
JOIN sales.Products AS p ON p.ProductId = b.ProductId
GROUP BY p.Name;
