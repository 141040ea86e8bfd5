package frame

import (
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// DescribeDetection lists what was decided about each CSV, JSON or Excel file that the frame reads, such as its separator,
// its header and its columns' types. The result has the columns file, subject, value and reason.
func (df *DataFrame) DescribeDetection() *DataFrame {
	s := df.step()
	local, ok := df.session.backend.(*engine.Session)
	if !ok {
		s.check(sqlerr.New(sqlerr.Unsupported, "DescribeDetection needs a local session."))
		return s.frame(df.plan)
	}
	return s.frame(local.ResultOf(&statement.DescribeDetection{Query: df.plan}))
}
