CREATE SCHEMA [roasting];
