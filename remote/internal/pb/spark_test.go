package pb

import (
	"archive/zip"
	"io"
	"path/filepath"
	"testing"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/glintdf/glint/internal/sparktest"
)

// sparkService compiles the definitions that Spark's server carries in its jar.
func sparkService(t *testing.T) protoreflect.ServiceDescriptor {
	jars, err := filepath.Glob(filepath.Join(sparktest.Home(t), "jars", "spark-connect_*.jar"))
	if len(jars) != 1 {
		t.Fatalf("found %v, %v", jars, err)
	}
	jar, err := zip.OpenReader(jars[0])
	if err != nil {
		t.Fatal(err)
	}
	defer jar.Close()
	compiler := protocompile.Compiler{Resolver: &protocompile.SourceResolver{Accessor: func(path string) (io.ReadCloser, error) { return jar.Open(path) }}}
	files, err := compiler.Compile(t.Context(), "spark/connect/base.proto")
	if err != nil {
		t.Fatal(err)
	}
	return files[0].Services().ByName("SparkConnectService")
}

// With -v, the test lists each field beside Spark's.
func TestMessagesAreASubsetOfSparks(t *testing.T) {
	service := sparkService(t)
	c := comparison{t, map[[2]protoreflect.FullName]bool{}}
	for name, messages := range map[protoreflect.Name][2]proto.Message{
		"AnalyzePlan":       {&AnalyzeRequest{}, &AnalyzeResponse{}},
		"ExecutePlan":       {&ExecuteRequest{}, &ExecuteResponse{}},
		"ReattachExecute":   {&ReattachRequest{}, &ExecuteResponse{}},
		"ReleaseExecute":    {&ReleaseRequest{}, &Empty{}},
		"Interrupt":         {&InterruptRequest{}, &InterruptResponse{}},
		"ReleaseSession":    {&ReleaseSessionRequest{}, &Empty{}},
		"Config":            {&ConfigRequest{}, &ConfigResponse{}},
		"FetchErrorDetails": {&ErrorRequest{}, &ErrorResponse{}},
	} {
		method := service.Methods().ByName(name)
		c.messages(messages[0].ProtoReflect().Descriptor(), method.Input())
		c.messages(messages[1].ProtoReflect().Descriptor(), method.Output())
	}
}

type comparison struct {
	*testing.T
	seen map[[2]protoreflect.FullName]bool
}

func (c comparison) messages(ours, theirs protoreflect.MessageDescriptor) {
	pair := [2]protoreflect.FullName{ours.FullName(), theirs.FullName()}
	if c.seen[pair] {
		return
	}
	c.seen[pair] = true
	for i := range ours.Fields().Len() {
		field := ours.Fields().Get(i)
		if other := theirs.Fields().ByNumber(field.Number()); other == nil || other.Kind() != field.Kind() || other.IsList() != field.IsList() {
			c.Errorf("%s has no field like %s", theirs.FullName(), field.FullName())
		} else {
			c.fields(field, other)
		}
	}
}

func (c comparison) fields(ours, theirs protoreflect.FieldDescriptor) {
	c.Logf("%s = %s", ours.FullName(), theirs.FullName())
	if ours.Message() != nil {
		c.messages(ours.Message(), theirs.Message())
	}
	for i := 0; ours.Enum() != nil && i < ours.Enum().Values().Len(); i++ {
		value := ours.Enum().Values().Get(i)
		if other := theirs.Enum().Values().ByNumber(value.Number()); other == nil {
			c.Errorf("%s has no value like %s", theirs.Enum().FullName(), value.FullName())
		} else {
			c.Logf("%s = %s", value.FullName(), other.Name())
		}
	}
}
