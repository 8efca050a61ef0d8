(package_clause name: (_) @package !body)
(package_clause name: (_) @name body: (_) @body) @definition.module
(package_object name: (_) @name body: (_) @body) @definition.module

(import_declaration ((identifier) @module . ".")+ . (identifier) @name .) @import
(import_declaration ((identifier) @module . ".")+ . (namespace_wildcard) @all) @import
(import_declaration ((identifier) @module . ".")+ . (as_renamed_identifier name: (_) @name alias: (_) @alias)) @import
(import_declaration ((identifier) @module . ".")+ . (namespace_selectors
  [(identifier) @name
   (namespace_wildcard) @all
   (arrow_renamed_identifier name: (_) @name alias: (_) @alias)
   (as_renamed_identifier name: (_) @name alias: (_) @alias)])) @import
(export_declaration ((identifier) @module . ".")+ . (identifier) @name .) @import.export
(export_declaration ((identifier) @module . ".")+ . (namespace_wildcard) @all) @import.export
(export_declaration ((identifier) @module . ".")+ . (as_renamed_identifier name: (_) @name alias: (_) @alias)) @import.export
(export_declaration ((identifier) @module . ".")+ . (namespace_selectors
  [(identifier) @name
   (namespace_wildcard) @all
   (arrow_renamed_identifier name: (_) @name alias: (_) @alias)
   (as_renamed_identifier name: (_) @name alias: (_) @alias)])) @import.export

(class_definition name: (_) @name body: (_)? @body) @definition.class
(trait_definition name: (_) @name body: (_)? @body) @definition.trait
(object_definition name: (_) @name body: (_)? @body) @definition.object
(enum_definition name: (_) @name body: (_)? @body) @definition.enum
(_ (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)) @definition
[(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @definition.variant
(type_definition name: (_) @name type: (_)? @type) @definition.type
(extension_definition (parameters . (parameter type: (_) @name))) @definition.extension
(class_definition (modifiers "implicit") (class_parameters . (class_parameter type: (_) @wraps))) @definition
(class_parameter name: (_) @name type: (_) @type) @definition.field

(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_declaration name: (_) @name return_type: (_)? @type) @definition.function @abstract
[(val_definition pattern: [(identifier) @name (_ (identifier) @name)] type: (_)? @type value: (_) @value)
 (var_definition pattern: [(identifier) @name (_ (identifier) @name)] type: (_)? @type value: (_) @value)
 (val_declaration name: (_) @name type: (_) @type)] @definition.variable

(parameter name: (_) @name type: (_) @type) @parameter
(parameter default_value: (_) @optional) @parameter
(parameter type: (repeated_parameter_type) @rest) @parameter
(parameters ["implicit" "using"] (parameter) @parameter @optional)
; A call is read up to its first list of arguments, so the later lists may be left unfilled.
((parameters) (parameters (parameter) @parameter @optional))

[(block) (indented_block) (lambda_expression) (case_clause) (for_expression)] @scope
(instance_expression (template_body) @scope)
(lambda_expression parameters: (identifier) @local)
(binding name: (_) @name type: (_)? @type) @local
(enumerator . [(identifier) @name (tuple_pattern (identifier) @name)]) @local
(typed_pattern pattern: (identifier) @name type: (_) @type) @local
([(case_clause pattern: (identifier) @local) (case_class_pattern (identifier) @local)
  (tuple_pattern (identifier) @local) (infix_pattern (identifier) @local)
  (capture_pattern name: (identifier) @local)] (#match? @local "^[a-z]"))

(call_expression function: [
  (identifier) @name
  (field_expression field: (_) @name)
  (generic_function function: [(identifier) @name (field_expression field: (_) @name)])]) @reference.call
(instance_expression . [
  (type_identifier) @name
  (stable_type_identifier (type_identifier) @name .)
  (generic_type type: (type_identifier) @name)]) @reference.call @new
(infix_expression left: (_) @receiver operator: (_) @name) @reference.call
[(call_expression) (instance_expression)] @reference.other
(call_expression arguments: (arguments (_) @argument))
(call_expression arguments: [(block) (case_block) (colon_argument)] @argument)
(infix_expression right: (_) @argument)
(arguments (assignment_expression left: (identifier) @label right: (_) @value) @argument)
; A method without a list of parameters is used as a field is.
(field_expression field: (_) @name) @reference.value
[(arguments (identifier) @reference.value) (block (identifier) @reference.value)
 (indented_block (identifier) @reference.value) (template_body (identifier) @reference.value)
 (parenthesized_expression (identifier) @reference.value) (tuple_expression (identifier) @reference.value)
 (prefix_expression (identifier) @reference.value) (if_expression (identifier) @reference.value)
 (return_expression (identifier) @reference.value) (throw_expression (identifier) @reference.value)
 (interpolation (identifier) @reference.value) (guard (identifier) @reference.value)
 (enumerator (_) (identifier) @reference.value)]
(_ left: (identifier) @reference.value)
(_ right: (identifier) @reference.value)
(_ value: (identifier) @reference.value)
(_ body: (identifier) @reference.value)
(lambda_expression (identifier) @reference.value .)
