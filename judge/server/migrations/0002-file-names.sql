-- The name under which a program was uploaded. Pasted text has none.
ALTER TABLE contents ADD COLUMN file_name TEXT;
