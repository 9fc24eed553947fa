(* The usual ways of an OCaml program. The argument chooses one. *)

let rec sum channel total =
  match input_line channel with
  | line -> sum channel (total + int_of_string line)
  | exception End_of_file -> total

let many_lines channel =
  for number = 1 to 200_000 do
    Printf.fprintf channel "%d\n" number
  done

let rec descend depth = if depth = 0 then 0 else descend (depth - 1) + depth

let () =
  match Sys.argv.(1) with
  | "scanf" ->
      let next _ = Scanf.scanf " %d" Fun.id in
      print_int (Array.fold_left ( + ) 0 (Array.init (next 0) next))
  | "lines" -> print_int (sum stdin 0)
  | "dev-stdin" -> print_int (sum (open_in "/dev/stdin") 0)
  | "exit" ->
      many_lines stderr;
      many_lines stdout;
      exit 0
  | "recursion" -> print_int (descend 200_000)
  | "scratch" ->
      let name, channel = Filename.open_temp_file "ordinary" ".txt" in
      many_lines channel;
      close_out channel;
      print_int (sum (open_in name) 0);
      Sys.remove name
  | "library" ->
      let words = Str.split (Str.regexp " +") "a  b" in
      Printf.printf "%s %b %d" (String.concat "," words) (Unix.time () > 0.) (Hashtbl.hash words)
  | _ -> exit 2
