package config

import (
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"ivfx/sdk"
)

// CommonSettings returns the attributes that the host reads in every block of a kind.
func CommonSettings(kind sdk.Kind) []sdk.Setting {
	var settings []sdk.Setting
	for _, f := range slices.Concat(commonFields(kind), yieldingFields(kind)) {
		settings = append(settings, f.Setting)
	}
	return settings
}

func commonFields(kind sdk.Kind) []field {
	switch kind {
	case sdk.KindGenerator:
		return defaultGenerator().fields()
	case sdk.KindValueFn:
		return new(ValueFn).fields("")
	}
	return nil
}

// yieldingFields are common too, but give way to a plugin's own setting of the same name.
func yieldingFields(kind sdk.Kind) []field {
	switch kind {
	case sdk.KindGenerator:
		return append(new(Placement).fields(), new(Generator).statesField())
	case sdk.KindValueFn:
		return new(Placement).fields()
	}
	return nil
}

// Settings checks the plugin's attributes against its schema, and returns those that are set
// and not null. A value is a string, an int, a float64, a bool, a slice of the first three, or
// a map[string]string. A file or a model is a string: an absolute path, or hf://.
func (b *PluginBlock) Settings(schema sdk.Schema) (map[string]any, error) {
	reserved := append(fieldNames(commonFields(b.Kind)), "for_each")
	settings := map[string]any{}
	var fields []field
	for _, setting := range schema.Settings {
		if slices.Contains(reserved, setting.Name) {
			return nil, b.Errorf("", "the plugin %q declares the setting %q, which every %s block has already; rename it in the plugin",
				b.Type, setting.Name, b.Kind)
		}
		if _, known := settingTypes[setting.Type]; !known {
			return nil, b.Errorf("", "the plugin %q gives its setting %q the unknown type %q", b.Type, setting.Name, setting.Type)
		}
		fields = append(fields, b.settingField(setting, settings))
	}
	if b.Kind == sdk.KindGenerator { // a states that is still here is no reference
		fields = append(fields, undeclared([]field{new(Generator).statesField()}, schema)...)
	}
	diags := checkNames(b.attrs, slices.Concat(reserved, fieldNames(fields), fieldNames(undeclared(yieldingFields(b.Kind), schema))))
	for _, f := range fields {
		diags = append(diags, f.fill(&b.Block, b.values)...)
	}
	if diags.HasErrors() {
		return nil, &Error{diags: diags, files: b.files}
	}
	return settings, nil
}

func (b *PluginBlock) settingField(setting sdk.Setting, into map[string]any) field {
	return field{Setting: setting, set: func(value cty.Value) error {
		to := reflect.New(settingTypes[setting.Type].inGo)
		err := decodeValue(value, setting.Type, to.Interface())
		into[setting.Name] = to.Elem().Interface()
		if err == nil && (setting.Type == sdk.TypeFile || setting.Type == sdk.TypeModel) {
			into[setting.Name], err = locate(b.dir, to.Elem().String())
		}
		return err
	}}
}
