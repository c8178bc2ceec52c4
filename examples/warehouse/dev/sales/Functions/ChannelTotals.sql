CREATE FUNCTION [sales].[ChannelTotals] (@since date)
RETURNS TABLE
AS
RETURN
    SELECT Channel, SUM(Amount) AS Amount
    FROM sales.Revenue
    WHERE OrderDate >= @since
    GROUP BY Channel;
