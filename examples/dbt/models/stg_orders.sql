select id, day, price - discount as amount from {{ ref('raw_orders') }}
