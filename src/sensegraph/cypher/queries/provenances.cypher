// What made the indexed documents, and how many of them.
MATCH (document:%document)
WHERE document.current AND document.wsd_stamp IS NOT NULL
RETURN document.provenance, count(*)
