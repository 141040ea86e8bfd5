package main

import (
	_ "github.com/glintdf/glint/io/azure" // for abfss:// paths
	_ "github.com/glintdf/glint/io/gcs"   // for gs:// paths
)
