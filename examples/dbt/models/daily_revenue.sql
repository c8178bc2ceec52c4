select day, cast(sum(amount) as integer) as revenue from {{ ref('orders') }} group by day
