% Parses the submission without running it.
try
  __parse_file__("ENTRY");
catch failure
  fputs(stderr, [strrep(failure.message, [pwd() "/"], "") "\n"]);
  exit(1);
end
