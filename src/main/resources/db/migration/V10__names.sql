-- A search by name walks the namespaces without reading the tables between them.
CREATE INDEX ON entry (parent_id) WHERE kind = 'NAMESPACE';
