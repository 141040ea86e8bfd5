package config

// CatalogURI chooses a registered catalog by its scheme.
var CatalogURI = declare("glint.catalog.uri", "none", text,
	"Catalog to use instead of the warehouse: a URI whose scheme an import or `frame.Catalog` has registered. SQL cannot change it.")
