package frame

import "github.com/glintdf/glint/sqlerr"

// Cache has the session keep the frame's rows, compressed, from the first action that computes them. Later frames that
// contain this one read those rows. They count against the memory limit, move to disk under pressure, and are computed
// anew after the session writes to a file that they came from. It returns the frame.
//
// To reload files that another program has changed, read and cache a new frame, then unpersist the old one.
func (df *DataFrame) Cache() *DataFrame {
	if df.err == nil {
		df.session.backend.CachePlan(df.plan, sqlerr.Caller(1))
	}
	return df
}

// Unpersist undoes Cache on this frame, and on no other that is written alike. The rows are freed once no running query reads them.
func (df *DataFrame) Unpersist() error {
	if df.err != nil {
		return df.err
	}
	return df.session.backend.UncachePlan(df.plan)
}
