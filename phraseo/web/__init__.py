"""The workbench: pages and a JSON API."""
