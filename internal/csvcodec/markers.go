package csvcodec

// NullMarkers returns the texts that IsNullMarker takes.
func (o *Options) NullMarkers() []string { return o.markers }
