(ns linsweep.jepsen.command
  "Runs the linsweep command."
  (:require [clojure.data.json :as json]
            [clojure.java.io :as io]
            [clojure.string :as str])
  (:import (java.io File IOException)
           (java.nio.file Files)
           (java.nio.file.attribute FileAttribute)
           (java.util List)))

(set! *warn-on-reflection* true)

(defn with-temporary-folder
  "Calls f with a new folder, and then deletes it and its files."
  [f]
  (let [folder (.toFile (Files/createTempDirectory "linsweep" (make-array FileAttribute 0)))]
    (try (f folder)
         (finally (run! #(io/delete-file % true) (reverse (file-seq folder)))))))

(defn- absolute [path]
  (.getAbsolutePath (io/file path)))

(defn- path?
  "As linsweep tells the path of a model from a name."
  [model]
  (or (instance? File model) (and (string? model) (re-find #"[./]" model))))

(defn- flags [options]
  (for [[option value] options, :when value]
    (str "--" (name option) (cond (true? value) ""
                                  (and (#{:model :html} option) (path? value)) (str "=" (absolute value))
                                  (keyword? value) (str "=" (name value))
                                  :else (str "=" value)))))

(defn- execute!
  "Returns the exit status. An interrupt ends the process too."
  [^List words folder ^File out ^File err]
  (let [process (-> (ProcessBuilder. words)
                    (.directory folder)
                    (.redirectOutput out)
                    (.redirectError err)
                    .start)]
    (try (.waitFor process)
         (finally (.destroy process)))))

(defn- failure [& parts]
  {:verdict "error", :error {:message (str/trim (apply str parts))}})

(defn run
  "Runs `linsweep check` or `linsweep explain` on a history in a temporary folder, and returns its line of
  JSON as a map. If there is none, or the exit status contradicts it, the verdict is \"error\". It runs in
  that folder, so that the page does not name it."
  [program command options ^File history]
  (let [folder (.getParentFile history)
        [out err] (map #(io/file folder %) ["out" "err"])
        executable (cond-> (str program) (str/includes? (str program) "/") absolute)]
    (try
      (let [words (vec (concat [executable command "--json"] (flags options) [(.getName history)]))
            status (execute! words folder out err)
            result (json/read-str (slurp out) :key-fn keyword :eof-error? false)]
        (if (= status ({"valid" 0, "invalid" 1, "unknown" 2, "error" 3} (:verdict result)))
          result
          (failure program " exited with status " status ": " (slurp err))))
      (catch IOException e
        (failure (ex-message e) ". Install linsweep on the PATH, or give its path as :program")))))
