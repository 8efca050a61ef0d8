(function_definition name: (word) @name body: (_) @body) @definition.function

(program (variable_assignment name: (variable_name) @name) @definition.variable)
(program (declaration_command (variable_assignment name: (variable_name) @name) @definition.variable))

(command name: (command_name) @_word . argument: (_) @module @all @exported
  (#any-of? @_word "source" ".")) @import

(command_name (word) @reference.call (#not-any-of? @reference.call "source" "."))
