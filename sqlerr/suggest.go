package sqlerr

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns a sentence, with a space before it, that offers the candidates
// nearest to a name that was not found. It is empty if there are none.
func Suggest(name string, candidates []string) string {
	const most, longestCompared = 3, 100
	name = strings.ToLower(name[:min(len(name), longestCompared)])
	distance := make(map[string]int, len(candidates))
	var near []string
	for _, candidate := range candidates {
		if _, seen := distance[candidate]; !seen {
			distance[candidate] = levenshtein.ComputeDistance(name, strings.ToLower(candidate))
			near = append(near, candidate)
		}
	}
	if len(near) == 0 {
		return ""
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	if distance[near[0]] <= max(1, len(name)/2) {
		return " Did you mean `" + near[0] + "`?"
	}
	return " The nearest are `" + strings.Join(near[:min(most, len(near))], "`, `") + "`."
}
