INSERT INTO {lease}_nodes (namespace, node, holder, token, version, expires_ms, mark)
VALUES ('default', -1, 'fence-1', '7588123456789012345/00000002', 2, 1798286400000, 3600000)
