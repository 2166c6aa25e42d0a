// Package sdk is all that the author of an ivfx plugin imports.
//
// A plugin is a struct that implements [Generator], [ValueFn] or [Searcher].
// Its tagged fields are the settings of its block, and [Serve] runs it:
//
//	type brevity struct {
//		Scale float64 `json:"scale" doc:"The length, in bytes, that scores one half."`
//	}
//
//	func main() {
//		sdk.Serve(sdk.Plugin{Type: "brevity", Impl: &brevity{Scale: 200}})
//	}
//
// The host starts one process for each block, and calls its methods concurrently.
package sdk
