CREATE PROCEDURE [sales].[CancelOrder] @orderId int
AS
BEGIN
    UPDATE sales.Orders
    SET Status = 'cancelled'
    WHERE OrderId = @orderId;
END
