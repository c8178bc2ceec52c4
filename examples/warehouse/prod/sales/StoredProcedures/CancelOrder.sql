-- Laid out differently from dev, which is no difference.
CREATE PROC sales.CancelOrder @orderId int AS
BEGIN
  UPDATE sales.Orders SET Status='cancelled' WHERE OrderId=@orderId;
END;
