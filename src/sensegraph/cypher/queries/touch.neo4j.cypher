// After a user's own write, which may have changed anything.
MATCH (meta:SensegraphMeta)
SET meta.revision = $revision
