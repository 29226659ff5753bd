-- Double quotes always made a string, and may now name a column. So a view's strings get single quotes, and keep their
-- meaning. The pattern cuts a query into pieces, and leaves whole the names that follow AS, FROM or a dot.
UPDATE materialized_view
SET query = (
    SELECT string_agg(
        CASE WHEN piece[1] LIKE '"%'
            THEN '''' || replace(replace(substr(piece[1], 2, length(piece[1]) - 2), '""', '"'), '''', '''''') || ''''
            ELSE piece[1]
        END, '' ORDER BY place)
    FROM regexp_matches(query, $$
        --[^\n]* | /\*(?:[^*]|\*+[^*/])*\*+/ | '[^']*' | `[^`]*` | (?:"[^"]*")+
        | distinct\s+from | (?:as|from|\.)\s*(?:"[^"]*")+(?!\s*\)|") | \w+ | .$$, 'gix')
        WITH ORDINALITY AS pieces (piece, place))
WHERE query LIKE '%"%';
