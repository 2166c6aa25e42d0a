package sdk

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// Kind is the sort of block that a plugin serves.
type Kind string

const (
	KindGenerator Kind = "generator"
	KindValueFn   Kind = "valuefn"
	KindSearcher  Kind = "searcher"
)

// A Schema describes a plugin and its settings to the host.
type Schema struct {
	Kind     Kind      `json:"kind"`
	Type     string    `json:"type"`
	Doc      string    `json:"doc"`
	Revision string    `json:"revision"`
	Trains   bool      `json:"trains"` // it is a [Trainer]
	Settings []Setting `json:"settings"`
	Presets  []Preset  `json:"presets,omitempty"`
}

// A Setting is one attribute of a plugin's block.
type Setting struct {
	Name        string          `json:"name"`
	Type        Type            `json:"type"`
	Doc         string          `json:"doc"`
	Default     json.RawMessage `json:"default,omitempty"` // absent if required, or a file or a model
	Required    bool            `json:"required"`
	Operational bool            `json:"operational"`      // it cannot change results
	Remote      bool            `json:"remote,omitempty"` // where it is given, the model's weights are not needed here
}

// Type is the type of a setting.
type Type string

const (
	TypeString     Type = "string"
	TypeInt        Type = "int"
	TypeNumber     Type = "number"
	TypeBool       Type = "bool"
	TypeStringList Type = "list(string)"
	TypeIntList    Type = "list(int)"
	TypeNumberList Type = "list(number)"
	TypeStringMap  Type = "map(string)"
	TypeFile       Type = "file"
	TypeModel      Type = "model"
)

var settingTypes = map[reflect.Type]Type{
	reflect.TypeFor[string]():            TypeString,
	reflect.TypeFor[int]():               TypeInt,
	reflect.TypeFor[float64]():           TypeNumber,
	reflect.TypeFor[bool]():              TypeBool,
	reflect.TypeFor[[]string]():          TypeStringList,
	reflect.TypeFor[[]int]():             TypeIntList,
	reflect.TypeFor[[]float64]():         TypeNumberList,
	reflect.TypeFor[map[string]string](): TypeStringMap,
	reflect.TypeFor[File]():              TypeFile,
	reflect.TypeFor[ModelFiles]():        TypeModel,
}

// Schema describes p, from the methods and the tags of its Impl.
func (p Plugin) Schema() (Schema, error) {
	schema := Schema{Type: p.Type, Doc: p.Doc, Revision: p.Revision, Presets: p.Presets}
	switch p.Impl.(type) {
	case Generator:
		schema.Kind = KindGenerator
	case ValueFn:
		schema.Kind = KindValueFn
		_, schema.Trains = p.Impl.(Trainer)
	case Searcher:
		schema.Kind = KindSearcher
	default:
		return Schema{}, fmt.Errorf("%T is not a Generator, a ValueFn or a Searcher", p.Impl)
	}
	impl := reflect.ValueOf(p.Impl)
	if impl.Kind() != reflect.Pointer || impl.Elem().Kind() != reflect.Struct {
		return Schema{}, fmt.Errorf("%T must be a pointer to a struct", p.Impl)
	}
	for _, field := range reflect.VisibleFields(impl.Elem().Type()) {
		if name := field.Tag.Get("json"); name == "" || name == "-" || !field.IsExported() {
			continue
		}
		setting, err := describe(field, impl.Elem().FieldByIndex(field.Index))
		if err != nil {
			return Schema{}, fmt.Errorf("field %s of %T: %w", field.Name, p.Impl, err)
		}
		schema.Settings = append(schema.Settings, setting)
	}
	return schema, nil
}

func describe(field reflect.StructField, value reflect.Value) (s Setting, err error) {
	s = Setting{Name: field.Tag.Get("json"), Type: settingTypes[field.Type], Doc: field.Tag.Get("doc")}
	if s.Type == "" {
		return s, fmt.Errorf("a setting cannot be of type %s", field.Type)
	}
	switch flag := field.Tag.Get("ivfx"); flag {
	case "":
	case "required":
		s.Required = true
	case "operational":
		s.Operational = true
	case "remote":
		s.Operational, s.Remote = true, true
	default:
		return s, fmt.Errorf(`the tag ivfx:%q should be "required", "operational" or "remote"`, flag)
	}
	if !s.Required && s.Type != TypeFile && s.Type != TypeModel {
		s.Default, err = json.Marshal(value.Interface())
	}
	return s, err
}
