-- The tables of every publication.
SELECT t.schemaname AS schema, t.tablename AS rel, t.pubname AS publication, p.pubupdate AS updates,
    EXISTS (
        SELECT FROM pg_publication_rel JOIN pg_class c ON c.oid = prrelid JOIN pg_namespace n ON n.oid = relnamespace
        WHERE prpubid = p.oid AND prattrs IS NOT NULL AND nspname = t.schemaname AND relname = t.tablename
    ) AS lists_columns
FROM pg_publication_tables t JOIN pg_publication p USING (pubname)
ORDER BY 3, 1, 2
