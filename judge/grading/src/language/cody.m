% Calls a Cody function on the digit rows of standard input, and prints its vector. The function
% may have any name, so the variables have a prefix and only builtin() is called.
gj_text = builtin("fread", 0, [1, 2^20], "char");
gj_map = builtin("reshape", gj_text(gj_text >= 48) - 48, [], builtin("sum", gj_text == 10))';

% What the function prints goes nowhere. The real output waits in the place of the input, which
% `fclose all` leaves open.
builtin("dup2", 1, 0);
builtin("dup2", builtin("fopen", "/dev/null", "w"), 1);
gj_moves = FUNCTION(gj_map);
builtin("fflush", 1);
builtin("dup2", 0, 1);

if builtin("isempty", gj_moves)
  builtin("printf", "[]\n");
elseif builtin("iscomplex", gj_moves)
  builtin("printf", "[complex_numbers]\n");
elseif builtin("isnumeric", gj_moves) || builtin("islogical", gj_moves)
  builtin("printf", "[%s]\n", builtin("sprintf", "%.17g ", gj_moves)(1:end-1));
else
  builtin("printf", "[a_%s_instead_of_numbers]\n", builtin("class", gj_moves));
end
