// Package backendtest has the tests of the fluent API that every kind of session must pass. Package frame runs them on
// the engine, and package remote on Spark.
package backendtest

import (
	"testing"

	"github.com/glintdf/glint/frame"
)

// A Suite is the tests for one kind of session.
type Suite struct {
	Open func(options ...frame.Option) (*frame.Session, error)
	// Seeds is the number of random cases for each property.
	Seeds int
	// Remote allows for the differences that docs/clusters.md lists.
	Remote bool
}

// Run runs each test as a subtest.
func (suite Suite) Run(t *testing.T) {
	t.Run("Transformations", suite.transformations)
	t.Run("NamesWithDots", suite.namesWithDots)
	t.Run("FillNullFillsOrFails", suite.fillNullFillsOrFails)
	t.Run("AStringReachesNoOtherData", suite.aStringReachesNoOtherData)
	t.Run("Selectors", suite.selectors)
	t.Run("CleaningAndStatistics", suite.cleaningAndStatistics)
	t.Run("ResampleFollowsTheClock", suite.resampleFollowsTheClock)
	t.Run("FillsAndTrailingWindows", suite.fillsAndTrailingWindows)
	t.Run("ErrorsNameTheCallAtFault", suite.errorsNameTheCallAtFault)
	t.Run("FramesAreImmutableAndShareable", suite.framesAreImmutableAndShareable)
	t.Run("ViewsAndStatements", suite.viewsAndStatements)
	t.Run("StructsComeBackInOrderByEveryRoute", suite.structsComeBackInOrderByEveryRoute)
	t.Run("WriteModesAndPartitions", suite.writeModesAndPartitions)
	t.Run("CollectShapes", suite.collectShapes)
	t.Run("AValueThatDoesNotFitNamesItsRow", suite.aValueThatDoesNotFitNamesItsRow)
	t.Run("FilterSelectAndLimitKeepOrder", suite.filterSelectAndLimitKeepOrder)
	t.Run("ConditionalExpressions", suite.conditionalExpressions)
	t.Run("SortAndTopK", suite.sortAndTopK)
	t.Run("EveryShuffleWriterKeepsEveryRow", suite.everyShuffleWriterKeepsEveryRow)
	t.Run("DistinctAndSetOperations", suite.distinctAndSetOperations)
	t.Run("EveryAggregateStrategy", suite.everyAggregateStrategy)
	t.Run("EveryJoinStrategyAndType", suite.everyJoinStrategyAndType)
	t.Run("WindowFunctions", suite.windowFunctions)
}

func (suite Suite) session(t *testing.T, options ...frame.Option) *frame.Session {
	t.Helper()
	s, err := suite.Open(options...)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// either returns what holds for the suite's kind of session.
func either[T any](suite Suite, local, remote T) T {
	if suite.Remote {
		return remote
	}
	return local
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
