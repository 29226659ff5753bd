-- The JSON of the rows and columns to which a READ or WRITE grant is limited; null for the whole table.
ALTER TABLE privilege ADD rule text;

-- The JSON of the claims in a user's latest token, for the rules under which jobs run in their name.
ALTER TABLE subject ADD claims text NOT NULL DEFAULT '{}';
