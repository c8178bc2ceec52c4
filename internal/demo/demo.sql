ATTACH '$DIR/prod.duckdb' AS prod;
ATTACH '$DIR/dev.duckdb' AS dev;
CREATE SCHEMA prod.sales;
CREATE SCHEMA prod.roasting;
CREATE SCHEMA dev.sales;
CREATE SCHEMA dev.roasting;

CREATE TABLE prod.sales.products (product_id INT PRIMARY KEY, name VARCHAR, origin VARCHAR, price DECIMAL(8, 2));
INSERT INTO prod.sales.products VALUES
  (1, 'House Espresso', 'Brazil', 18.50), (2, 'Morning Filter', 'Colombia', 19.00), (3, 'Yirgacheffe', 'Ethiopia', 24.75),
  (4, 'Huehuetenango', 'Guatemala', 22.00), (5, 'Night Owl Decaf', 'Peru', 21.00), (6, 'Nyeri Peaberry', 'Kenya', 27.25);
CREATE TABLE dev.sales.products (product_id INT PRIMARY KEY, name VARCHAR, origin VARCHAR, price DECIMAL(8, 2));
INSERT INTO dev.sales.products FROM prod.sales.products;

CREATE TABLE prod.sales.customers (customer_id INT PRIMARY KEY, name VARCHAR, city VARCHAR, phone VARCHAR);
INSERT INTO prod.sales.customers VALUES
  (1, 'The Tilted Kettle', 'Bristol', '0117 496 0101'), (2, 'Café Hirondelle', 'Lyon', NULL), (3, 'Bean & Gone', 'Leeds', '0113 496 0177'),
  (4, 'Kaffeehaus Möwe', 'Kiel', NULL), (5, 'Second Crack', 'Cork', '020 910 0142'), (6, 'Slow Drip', 'Ghent', NULL),
  (7, 'Crema Nord', 'Malmö', '040 628 04 11'), (8, 'Platform Nine', 'York', '01632 960 318');
CREATE TABLE dev.sales.customers (customer_id INT PRIMARY KEY, name VARCHAR, city VARCHAR, phone VARCHAR);
INSERT INTO dev.sales.customers FROM prod.sales.customers;
UPDATE dev.sales.customers SET phone = '' WHERE customer_id IN (2, 6);
UPDATE dev.sales.customers SET city = 'Leeds ' WHERE customer_id = 3;
UPDATE dev.sales.customers SET name = 'Kaffeehaus Moewe' WHERE customer_id = 4;
INSERT INTO dev.sales.customers VALUES (9, 'Test Customer', NULL, NULL);

CREATE TABLE prod.sales.orders AS
SELECT CAST(1000 + n AS INT) AS order_id, c.name AS customer, p.name AS product,
  DATE '2026-01-05' + CAST(n // 30 AS INT) AS order_date, CAST(1 + n * 7 % 24 AS SMALLINT) AS quantity, p.price AS unit_price,
  CASE WHEN n % 29 = 0 THEN 'cancelled' WHEN n > 2300 THEN 'open' ELSE 'shipped' END AS status,
  ['web', 'web', 'wholesale', 'shop', 'web'][1 + n % 5] AS channel,
  CASE n % 11 WHEN 0 THEN 'leave at the back door' WHEN 4 THEN 'grind for filter' END AS note
FROM range(1, 2401) numbers(n)
JOIN prod.sales.customers c ON customer_id = 1 + n * n // 3 % 8
JOIN prod.sales.products p ON product_id = 1 + n * 13 // 5 % 6;

CREATE TABLE dev.sales.orders AS
SELECT * REPLACE (
  CAST(quantity + (order_id % 211 = 0)::INT AS INT) AS quantity,
  CAST(CASE WHEN channel = 'wholesale' AND quantity > 12 THEN round(unit_price * 0.9, 2) ELSE unit_price END AS DECIMAL(8, 2)) AS unit_price,
  CASE WHEN status = 'cancelled' THEN 'canceled' ELSE status END AS status,
  CASE WHEN order_id % 53 = 0 THEN coalesce(note || ' ', '') WHEN order_id % 143 = 3 THEN NULL ELSE note END AS note
), 'EUR' AS currency
FROM prod.sales.orders WHERE order_id % 67 <> 0;
INSERT INTO dev.sales.orders SELECT * REPLACE (order_id + 60 AS order_id, order_date + 2 AS order_date) FROM dev.sales.orders WHERE order_id > 3340;

CREATE VIEW prod.sales.daily_revenue AS
SELECT order_date, channel, count(*) AS orders, sum(quantity * unit_price) AS revenue FROM prod.sales.orders GROUP BY ALL;
CREATE VIEW dev.sales.daily_revenue AS
SELECT order_date, channel, count(*) AS orders, sum(quantity * unit_price) AS revenue FROM dev.sales.orders GROUP BY ALL;

CREATE TABLE prod.roasting.batches AS
SELECT CAST(n AS INT) AS batch_id, TIMESTAMP '2026-01-05 06:30:00' + to_hours(n * 5) AS roasted_at,
  CAST(0.81 + n % 7 / 100 AS DOUBLE) AS yield, ['cocoa', 'citrus', 'plum', 'toffee'][1 + n % 3:2 + n % 3] AS notes,
  TIMESTAMP '2026-03-28 02:00:00' AS loaded_at
FROM range(1, 301) numbers(n);
CREATE TABLE dev.roasting.batches AS
SELECT * REPLACE (yield + (batch_id % 9 = 0)::INT * 1e-9 AS yield, TIMESTAMP '2026-03-29 14:12:00' AS loaded_at) FROM prod.roasting.batches;

COPY (FROM dev.sales.customers ORDER BY ALL) TO '$DIR/files/customers.csv';
COPY (FROM prod.sales.orders ORDER BY ALL) TO '$DIR/files/orders.parquet';
DETACH dev;
DETACH prod;
