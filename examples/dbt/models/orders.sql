{{ config(materialized='incremental', unique_key='id') }}
select id, day, amount, amount >= 10 as free_delivery from {{ ref('stg_orders') }}
