//go:build cgo

package duckdb

/*
#include <stdlib.h>
void sqlparity_prefilter(void *, void *, void *);
*/
import "C"

import (
	"errors"
	"reflect"
	"runtime/cgo"
	"unsafe"

	driver "github.com/duckdb/duckdb-go/v2"
	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/sqlparity/sqlparity/internal/rows/prefilter"
)

// prefilterFunction hands whole vectors to the engine's pass. The driver's own
// functions box every value, which costs ten times as much as reading the table.
const prefilterFunction = "sqlparity_prefilter"

// registerVectorFunctions returns what to call after the instance is closed.
func (in *instance) registerVectorFunctions(connector *driver.Connector) (release func(), err error) {
	// The driver exports DuckDB's C API, but not its handle of an instance.
	db := mapping.Database{Ptr: reflect.ValueOf(connector).Elem().FieldByName("db").FieldByName("Ptr").UnsafePointer()}
	var conn mapping.Connection
	if mapping.Connect(db, &conn) == mapping.StateError {
		return nil, errors.New("cannot connect to register " + prefilterFunction)
	}
	defer mapping.Disconnect(&conn)

	function, anything, truth := mapping.CreateScalarFunction(), mapping.CreateLogicalType(mapping.TypeAny), mapping.CreateLogicalType(mapping.TypeBoolean)
	defer mapping.DestroyScalarFunction(&function)
	defer mapping.DestroyLogicalType(&anything)
	defer mapping.DestroyLogicalType(&truth)
	handle := (*cgo.Handle)(C.calloc(1, C.size_t(unsafe.Sizeof(cgo.Handle(0)))))
	*handle = cgo.NewHandle(in)
	release = func() {
		handle.Delete()
		C.free(unsafe.Pointer(handle))
	}
	mapping.ScalarFunctionSetName(function, prefilterFunction)
	mapping.ScalarFunctionSetVarargs(function, anything)
	mapping.ScalarFunctionSetReturnType(function, truth)
	mapping.ScalarFunctionSetSpecialHandling(function)
	mapping.ScalarFunctionSetVolatile(function)
	mapping.ScalarFunctionSetExtraInfo(function, unsafe.Pointer(handle), nil)
	mapping.ScalarFunctionSetFunction(function, C.sqlparity_prefilter)
	if mapping.RegisterScalarFunction(conn, function) == mapping.StateError {
		err = errors.New("cannot register " + prefilterFunction)
	}
	return release, errors.Join(err, registerDigits(conn))
}

//export sqlparity_prefilter
func sqlparity_prefilter(call, input, output unsafe.Pointer) {
	info, chunk := mapping.FunctionInfo{Ptr: call}, mapping.DataChunk{Ptr: input}
	e, _ := (*cgo.Handle)(mapping.ScalarFunctionGetExtraInfo(info)).Value().(*instance)
	p := e.pass.Load()
	columns := make([]prefilter.Column, mapping.DataChunkGetColumnCount(chunk))
	ok := p != nil
	for i := 0; i < len(columns) && ok; i++ {
		vector := mapping.DataChunkGetVector(chunk, mapping.IdxT(i))
		columns[i] = prefilter.Column{Data: mapping.VectorGetData(vector), Valid: (*uint64)(mapping.VectorGetValidity(vector))}
		columns[i].Layout, ok = layoutOf(vector)
	}
	keep := unsafe.Slice((*bool)(mapping.VectorGetData(mapping.Vector{Ptr: output})), mapping.DataChunkGetSize(chunk))
	if !ok || !p.Batch(columns, keep) {
		mapping.ScalarFunctionSetError(info, errNotPrefiltered.Error())
	}
}

// layouts has the types that a form can have. Any other ends the prefiltering.
var layouts = map[mapping.Type]prefilter.Layout{
	mapping.TypeBoolean: prefilter.Plain1, mapping.TypeTinyInt: prefilter.Plain1, mapping.TypeUTinyInt: prefilter.Plain1,
	mapping.TypeSmallInt: prefilter.Plain2, mapping.TypeUSmallInt: prefilter.Plain2,
	mapping.TypeInteger: prefilter.Plain4, mapping.TypeUInteger: prefilter.Plain4, mapping.TypeDate: prefilter.Plain4,
	mapping.TypeBigInt: prefilter.Plain8, mapping.TypeUBigInt: prefilter.Plain8, mapping.TypeTime: prefilter.Plain8, mapping.TypeTimeNS: prefilter.Plain8,
	mapping.TypeTimestamp: prefilter.Plain8, mapping.TypeTimestampS: prefilter.Plain8, mapping.TypeTimestampMS: prefilter.Plain8,
	mapping.TypeTimestampNS: prefilter.Plain8, mapping.TypeTimestampTZ: prefilter.Plain8,
	mapping.TypeHugeInt: prefilter.Plain16, mapping.TypeUHugeInt: prefilter.Plain16, mapping.TypeUUID: prefilter.Plain16,
	mapping.TypeFloat: prefilter.Float32, mapping.TypeDouble: prefilter.Float64,
	mapping.TypeVarchar: prefilter.Bytes, mapping.TypeBlob: prefilter.Bytes, mapping.TypeBigNum: prefilter.Bytes,
}

func layoutOf(vector mapping.Vector) (prefilter.Layout, bool) {
	logical := mapping.VectorGetColumnType(vector)
	defer mapping.DestroyLogicalType(&logical)
	id := mapping.GetTypeId(logical)
	if id == mapping.TypeDecimal {
		id = mapping.DecimalInternalType(logical)
	}
	layout, known := layouts[id]
	return layout, known
}
